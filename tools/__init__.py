"""Builds releases. No part of what is installed."""
