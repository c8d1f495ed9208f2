"""Settings for every test, including the notebooks that nbval runs."""

import os

# Kernels inherit this. A progress bar would appear only on a slow machine, and nbval would fail.
os.environ["KNNLAB_NO_PROGRESS"] = "1"
