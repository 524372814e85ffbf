#!/usr/bin/env bash
#SBATCH --job-name=lastbit-merge
exec "$LASTBIT_CI/matrix/conclude" "$@"
