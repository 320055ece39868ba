"""Reading rooms from a scene."""
