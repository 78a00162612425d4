"""Work that is cut into pieces, for this process or a Dask cluster."""
