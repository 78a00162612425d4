"""Running a server: settings, logs, metrics, health and the doctor."""
