# The labels that nightly.yml asks of self-hosted runners.
self-hosted-runner:
  labels: [intel, amd]
