"""Rooms, categories and the pipeline that furnishes them. Nothing here imports bpy."""
