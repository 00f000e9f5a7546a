#!/usr/bin/env bash
# Gradescope runs this once, when it builds the autograder's image.
set -euo pipefail
cd "$(dirname "$0")"

if ! sh workbook help >/dev/null 2>&1; then
    apt-get update -qq
    export DEBIAN_FRONTEND=noninteractive
    apt-get install -y -qq openjdk-25-jdk-headless
fi

# Verify that the reference solution passes in this image, and compile the provided code once for all submissions.
sh workbook grade solutions --output .workbook/reference --only="{{only}}" --seed="{{seed}}"
