; Runs the effect for a frame. Out: C = its volume, NZ if effects are heard and it has not ended.
        CALL TvcEffectRow
        LD HL,TvcSound+TvcTickField
        CALL TvcTick
        LD A,(TvcHeard)
        LD HL,TvcSound+TvcStatus
        AND (HL)
        AND 2
