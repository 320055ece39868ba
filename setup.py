"""The repository's root is the package, so its folders are found here and given its name."""

if __name__ == "__main__":
    from setuptools import find_packages, setup

    folders = [*find_packages(exclude=["tests*", "benchmarks*", "tools*"]), "examples", "weights"]
    setup(packages=["furnisher", *(f"furnisher.{folder}" for folder in folders)])
