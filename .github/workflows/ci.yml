name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  CARGO_TERM_COLOR: always

jobs:
  linux:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run

  all-tests:
    runs-on: ubuntu-latest
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: cargo xtask test-all

  slurm:
    runs-on: ubuntu-latest
    container:
      image: rust:1.95-bookworm
      options: --privileged
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install --yes --no-install-recommends ffmpeg iproute2 slurm-wlm
      - run: cargo xtask setup
      - run: cargo build --no-default-features
      - run: tests/farms/slurm

  # Each has an adapter of some sort: lavapipe, a virtual Metal device, or WARP.
  package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --component clippy && rustup default 1.95
      - run: cargo clippy --workspace --all-targets -- -D warnings
      - run: cargo test -p eddyline-graph -p eddyline-compile -p eddyline-flipbook
      - run: cargo test -p eddyline --no-default-features --test library
      - run: cargo xtask package
