"""As much of a C64 as its music needs: the 6510, the timers, the raster and the SID's registers."""
