"""The Celery workers that play bots' turns and compute hints and reviews."""
