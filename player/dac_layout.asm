; A voice of the dac stage. A time or a length is in samples and 256ths of a sample.
        FIELDS 0
TvcHeight: FIELD 1              ; of its wave: its level, in port 06h's volume bits
TvcWait: FIELD 2                ; from the block's start to its next edge, high byte first
TvcIsHigh: FIELD 1              ; 255 or 0
TvcMethod: FIELD 1              ; 0: whole edges; 255: noise; or its column of split edges
TvcLengths: FIELD 4             ; high, then low. Noise: high, the low's mask, the least low
TvcLevel: FIELD 1               ; for the coming frame
TvcSplitCost: FIELD 1           ; the spare time that split edges would take
TvcDacVoiceSize: FIELD 0
