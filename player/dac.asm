TvcOnPlayDac:
        RET
