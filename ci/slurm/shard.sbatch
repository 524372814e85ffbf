#!/usr/bin/env bash
#SBATCH --job-name=lastbit-shard
#SBATCH --requeue
#SBATCH --open-mode=append
# A task that is pre-empted comes back, and goes on from its checkpoint.
exec "$LASTBIT_CI/matrix/measure" "$1" "$2" "$SLURM_ARRAY_TASK_ID/$3" --jobs "$SLURM_CPUS_ON_NODE" "${@:4}"
