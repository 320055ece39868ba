"""All use of bpy beneath the interface: reading rooms, placing pieces, importing and rendering."""
