"""VGM, YM and AY files, and the two sound generators that they are for: AY and SN76489."""
