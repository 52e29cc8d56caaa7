"""The assembled driver on the `z80` package, watched for everything that it must leave alone."""

import z80

RETURN_ADDRESS = 0x0008
STACK_TOP = 0x00F0
PORT_5_COPY, PORT_6_COPY = 0x0B12, 0x0B13
KEPT = {"iy": 0x1234, "alt_bc": 0x2345, "alt_de": 0x3456, "alt_hl": 0x4567}
RUN_LENGTH = 100_000  # frame_tick wraps at this


class Rig:
    def __init__(self, built, port_5=0xDF, port_6=0x81, rng=None):
        """With `rng`, all memory but the code and the data is random, the variables too."""
        self.built, self.symbols = built, built.symbols
        self.cpu = cpu = z80.Z80Machine()
        cpu.set_memory_block(0, rng.randbytes(0x10000) if rng else b"\xa5" * 0x10000)
        cpu.set_memory_block(self.symbols["TvcStart"], built.binary)
        cpu.set_memory_block(self.symbols.get("TvcData", 0), built.data_binary)
        if rng:
            cpu.set_memory_block(self.symbols["TvcRam"], rng.randbytes(built.sizes.ram))
        cpu.set_memory_block(PORT_5_COPY, bytes([port_5, port_6]))
        cpu.set_breakpoint(RETURN_ADDRESS)
        cpu.set_output_callback(self._out)
        for name, value in KEPT.items():
            setattr(cpu, name, value)
        self.ports = {}
        self._memory = bytes(cpu.memory)

    def _out(self, port, value):
        self.ports[port & 0xFF] = value

    def load(self, address, data):
        self.cpu.set_memory_block(address, data)
        self._memory = self._memory[:address] + data + self._memory[address + len(data) :]

    def enter(self, entry, a=0, c=0, stack=STACK_TOP):
        cpu = self.cpu
        cpu.pc, cpu.sp, cpu.a, cpu.c = self.symbols[entry], stack - 2, a, c & 0xFF
        cpu.set_memory_block(cpu.sp, RETURN_ADDRESS.to_bytes(2, "little"))

    def finish(self):
        """Run to the return, and give the T-states that it took."""
        start = self.cpu.frame_tick
        for _ in range(3):
            if self.cpu.pc == RETURN_ADDRESS:
                return (self.cpu.frame_tick - start) % RUN_LENGTH
            self.cpu.run()
        raise AssertionError("the driver does not return")

    def call(self, entry, a=0, c=0):
        self.enter(entry, a, c)
        tstates = self.finish()
        assert self.cpu.sp == STACK_TOP
        return tstates

    def sound(self):
        return (self.ports[5] & 15) << 8 | self.ports[4], self.ports[6] >> 2 & 15

    def frame(self):
        self.call("TvcFrame")
        return self.sound()

    def peek(self, name):
        return self.cpu.memory[self.symbols[name]]

    def assert_tidy(self):
        """Nothing has changed but the driver's variables, the stack and its own port bits."""
        memory, ram = self.cpu.memory, slice(self.symbols["TvcRam"], self.symbols["TvcRamEnd"])
        expected = bytearray(self._memory)
        expected[ram], expected[:STACK_TOP] = memory[ram], memory[:STACK_TOP]
        assert bytes(memory) == expected
        assert {name: getattr(self.cpu, name) for name in KEPT} == KEPT
        assert set(self.ports) == {4, 5, 6}
        assert self.ports[5] & 0xF0 == memory[PORT_5_COPY] & 0xC0 | 0x10
        assert self.ports[6] & 0xC3 == memory[PORT_6_COPY] & 0x43 | 0x80
