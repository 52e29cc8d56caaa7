"""Disks that someone else made."""

from tracker.export.media.disk import Disk


def disk_image(name, cas, kilobytes):
    """A 360K or 720K disk with `cas` on it as NAME.CAS."""
    disk = Disk.blank(kilobytes)
    disk.add(f"{name}.CAS", cas)
    return bytes(disk.image)
