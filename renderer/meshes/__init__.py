"""The one mesher: tiles and far blocks for the editor, models of kinds, and glTF exports."""
