# slurm.conf names these, so they stand outside the documentation, which a system may leave out.
slurmdir = $(pkgdatadir)/slurm
dist_slurm_SCRIPTS = contrib/slurm/epilog contrib/slurm/health-check contrib/slurm/prolog
dist_slurm_DATA = contrib/slurm/common.sh contrib/slurm/slurm.conf.example

# The image's entry point, likewise.
containerdir = $(pkgdatadir)/container
dist_container_SCRIPTS = contrib/container/entrypoint
