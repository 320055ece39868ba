"""The repository's root is the package, so its folders are found here and given its name."""

from setuptools import find_packages, setup

folders = find_packages(exclude=["tests*", "benchmarks*", "tools*"])
setup(packages=["furnisher", *(f"furnisher.{folder}" for folder in folders)])
