// The name before the fault makes bytes and UTF-16 columns differ.
gpu.module @"größe" [#rocdl.target<O = 4, chip = "gfx90a">] {
}
