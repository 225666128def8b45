"""Where distributions keep the kubelet's settings, and which setting wins."""

import gzip
import json

import pytest

from tests.support.hosts import CHECKPOINT, CONFIG, source


def settings(**fields):
    return json.dumps({"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration", **fields})


def run_kubelet(host, *flags):
    host.write("proc/77/comm", "kubelet\n")
    host.write("proc/77/cmdline", "\0".join(["/usr/bin/kubelet", *flags, ""]))


def reserved(host):
    return host.document()["pools"][0]["cpus"]


@pytest.mark.parametrize(
    ("file", "content"),
    [
        *(
            pytest.param(file, settings(reservedSystemCPUs="7,15"), id=name)
            for name, file in {
                "eks": "etc/kubernetes/kubelet/config.json",
                "eks-al2": "etc/kubernetes/kubelet/kubelet-config.json",
                "gke": "home/kubernetes/kubelet-config.yaml",
                "talos": "etc/kubernetes/kubelet.yaml",
                "k0s": "run/k0s/kubelet/config.yaml",
                "openshift": "etc/kubernetes/kubelet.conf",
                "k3s": "var/lib/rancher/k3s/agent/etc/kubelet.conf.d/00-k3s-defaults.conf",
                "rke2": "var/lib/rancher/rke2/agent/etc/kubelet.conf.d/00-rke2-defaults.conf",
            }.items()
        ),
        pytest.param(
            "var/lib/kubelet/kubeadm-flags.env", 'KUBELET_KUBEADM_ARGS="--v=2 --reserved-cpus=7,15"\n', id="kubeadm"
        ),
        pytest.param("etc/default/kubelet", "# --reserved-cpus=1\r\nKUBELET_FLAGS=--reserved-cpus 7,15\r\n", id="aks"),
        pytest.param("var/snap/microk8s/current/args/kubelet", '--v=2\n--reserved-cpus="7,15"\n', id="microk8s"),
        pytest.param(
            "etc/rancher/k3s/config.yaml", "token: x\nkubelet-arg:\n- reserved-cpus=7,15\n", id="k3s-argument"
        ),
    ],
)
def test_each_distributions_place(host, file, content):
    host.remove(CONFIG)
    host.write(file, content)

    assert reserved(host) == "7,15"


def test_a_kubeconfig_in_openshifts_place_is_no_fault(host):
    host.remove(CONFIG)
    host.write("etc/kubernetes/kubelet.conf", "kind: Config\nusers: []\n")

    assert source(host.document(), "kubelet-config")["status"] == "absent"


def test_drop_ins_merge_in_order_and_flags_win(host):
    host.write("srv/main.yaml", settings(reservedSystemCPUs="0", cpuManagerPolicyOptions={"a": "true", "b": "true"}))
    host.write("srv/d/10-first.conf", settings(reservedSystemCPUs="2", topologyManagerPolicy="restricted"))
    host.write(
        "srv/d/20/inner.conf", settings(reservedSystemCPUs="3", cpuManagerPolicyOptions={"a": None, "c": "true"})
    )
    host.write("srv/d/30-ignored.yaml", settings(reservedSystemCPUs="4"))
    flags = ["--config", "/srv/main.yaml", "--config-dir=/srv/d"]
    run_kubelet(host, *flags)

    (manager,) = host.document()["managers"]
    assert (reserved(host), manager["options"], manager["topology_policy"]) == (
        "3",
        {"b": "true", "c": "true"},
        "restricted",
    )

    run_kubelet(host, *flags, "--reserved_cpus=5", "--cpu-manager-policy-options=full-pcpus-only=true")
    assert (reserved(host), host.document()["managers"][0]["options"]) == ("5", {"full-pcpus-only": "true"})


def test_a_broken_drop_in_makes_the_configuration_unknown(host):
    host.write("etc/kubernetes/kubelet.conf.d/10.conf", "reservedSystemCPUs: [")

    assert (reserved(host), source(host.document(), "kubelet-config")["status"]) == (None, "error")


@pytest.mark.parametrize("folder", ["data/kubelet", "var/lib/k0s/kubelet"])
def test_another_root_folder(host, folder):
    (host.root / folder).parent.mkdir(parents=True)
    (host.root / CHECKPOINT).parent.rename(host.root / folder)
    if folder.startswith("data"):
        run_kubelet(host, f"--root-dir=/{folder}")

    assert (reserved(host), host.document()["capacity"]["held"]) == ("0,8", 2)


@pytest.mark.parametrize(
    ("amounts", "options", "expected"),
    [
        (("1", "500m"), {}, "0,8"),
        (("100m", "0"), {}, "0"),
        (("2", "0"), {"distribute-cpus-across-cores": "true"}, "0-1"),
    ],
)
def test_a_reserved_amount_is_taken_as_the_kubelet_takes_it(host, amounts, options, expected):
    host.delete_pod("telco/upf")
    host.write(
        CONFIG,
        settings(kubeReserved={"cpu": amounts[0]}, systemReserved={"cpu": amounts[1]}, cpuManagerPolicyOptions=options),
    )

    assert reserved(host) == expected


def test_a_reserved_amount_that_the_grants_contradict_is_unknown(host):
    host.write(CONFIG, settings(kubeReserved={"cpu": "4"}))

    assert reserved(host) is None


def test_a_capture_keeps_the_flags_that_matter_and_no_secret(cli, host, tmp_path):
    host.remove(CONFIG)
    host.write("etc/kubernetes/kubelet.conf", "kind: Config\nusers: [SECRET]\n")
    host.write("etc/rancher/k3s/config.yaml", "token: SECRET\n")
    host.write("etc/kubernetes/kubelet.conf.d/10.conf", settings(staticPodURLHeader={"a": ["SECRET"]}))
    run_kubelet(host, "--manifest-url-header=SECRET", "--reserved-cpus=7")

    cli("capture", tmp_path / "out.tar.gz", "--root", host.root)

    assert b"SECRET" not in gzip.decompress((tmp_path / "out.tar.gz").read_bytes())
    assert json.loads(cli("inspect", "--json", "--root", tmp_path / "out.tar.gz").out)["pools"][0]["cpus"] == "7"


def test_drop_ins_do_not_stand_in_for_a_main_file_that_is_out_of_sight(host):
    host.write("srv/d/10-first.conf", settings(topologyManagerPolicy="restricted"))
    run_kubelet(host, "--config", "/srv/main.yaml", "--config-dir=/srv/d")

    assert host.report().kubelet_config is None
