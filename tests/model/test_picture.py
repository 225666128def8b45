from itertools import combinations
from xml.etree import ElementTree

from cpumodel.cpuset import CpuSet
from tests.support.hosts import CPU, Host


class LargeHost(Host):
    all_cpus = "0-1023"


def picture(cli, host, *flags):
    return ElementTree.fromstring(cli("inspect", "--svg", "--root", host.root, *flags).out)


def boxes_of(picture):
    rects = {int(cell.get("data-cpu")): cell.find("{*}rect") for cell in picture.iterfind(".//*[@data-cpu]")}
    return {cpu: [int(rect.get(key)) for key in ("x", "y", "width", "height")] for cpu, rect in rects.items()}


def test_a_thousand_cpus_have_a_place_each_and_sixty_owners_a_letter_each(cli, tmp_path):
    host = LargeHost(tmp_path)
    for cpu in range(964, 1024):
        host.grant(f"big/pod-{cpu}/app", str(cpu))

    drawn = picture(cli, host)

    boxes = boxes_of(drawn)
    assert CpuSet.of(boxes) == CpuSet.parse(host.all_cpus)
    assert max(x + width for x, _, width, _ in boxes.values()) < int(drawn.get("width"))
    assert not any(abs(a[0] - b[0]) < a[2] and abs(a[1] - b[1]) < a[3] for a, b in combinations(boxes.values(), 2))
    assert len({drawn.find(f".//*[@data-cpu='{cpu}']")[-1].text for cpu in range(964, 1024)}) == 60


def test_an_offline_cpu_lies_below_the_hardware(cli, host):
    host.write(f"{CPU}/online", "0-14\n")
    host.write(f"{CPU}/present", "0-15\n")

    tops = {cpu: y for cpu, (_, y, _, _) in boxes_of(picture(cli, host)).items()}

    assert tops.pop(15) > max(tops.values())


def test_long_names_wrap_and_lose_nothing(cli, host):
    node, subject = ".".join(["n" * 60] * 4), f"{'s' * 63}/{'p' * 100}/{'c' * 63}"
    host.write(f"var/log/pods/{'s' * 63}_{'p' * 100}_{host.uid(subject)}/{'c' * 63}/0.log", "")
    host.grant(subject, "2")

    lines = [text.text for text in picture(cli, host, "--node", node).findall("{*}text")]

    assert max(map(len, lines)) < 120
    assert node in "".join(lines)
    assert subject in "".join(lines)
