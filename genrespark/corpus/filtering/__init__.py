"""Everything that `filter` does except handing out tasks, which is in spark/filter_job.py."""
