"""Problem files, other formats, and saved interviews. Nothing below this layer does I/O."""
