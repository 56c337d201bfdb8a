# pip install '.[slurm]', then:  shufflelab build --workflow-profile slurm
# Each rule asks for the threads and memory that its workload needs. The build's folder and the
# Python environment must be on a file system that the nodes share.
executor: slurm
jobs: 50
latency-wait: 30
# slurm-status-command: squeue  # on a cluster without job accounting
default-resources:
  runtime: 240  # minutes
  # slurm_partition: short
  # slurm_account: mine
show-failed-logs: true
rerun-incomplete: true
nolock: true
