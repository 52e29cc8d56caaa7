; The dac stage's variables, which TvcPlayDac clears.
TvcDacRam: FIELD 0
TvcDacVoices: FIELD 5*TvcDacVoiceSize
TvcDacKeysUp: FIELD 1
TvcSpareTime: FIELD 1           ; of each block, in cycles of a voice with whole edges
TvcSpareLevels: FIELD 1         ; 15 - the sum of the levels
TvcLevelChange: FIELD 1         ; to be made at the next block's start
TvcSweep: FIELD 2               ; what each block adds to the drum's lengths
TvcShortBlocks: FIELD 1         ; since the last long one
TvcRandom: FIELD 2
TvcDacPages: FIELD 512
TvcDacRamEnd: FIELD 0
TvcDrumVoice: EQU 4*TvcDacVoiceSize+TvcDacVoices
