"""The methods of a World, a file for each subject. They check input, and leave the work to the other subpackages."""
