# What Sinter links. The build and the installed package both read this file.

# Boost's own package comes first, because CMake 3.30 deprecates the FindBoost module.
find_package(Boost 1.74 CONFIG QUIET)
if(NOT Boost_FOUND)
    sinter_find(Boost 1.74)
endif()
sinter_find(OpenCL 1.2)
sinter_find(Threads)
sinter_find(fmt)
