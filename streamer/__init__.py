"""The world around the analysis: sources, the meeting's folder, the server, the commands."""
