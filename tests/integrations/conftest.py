import os

# Ray reads this when it is first imported, which a test of another library may do.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
