"""mkimage.py NAME ROOTFS [COMMAND...] > image.tar

Packs a directory as a one-layer OCI image that `ctr images import` accepts.
"""

import hashlib
import io
import json
import sys
import tarfile

OCI = "application/vnd.oci.image."
PATH = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def main(name, rootfs, *command):
    with tarfile.open(fileobj=sys.stdout.buffer, mode="w|") as image:

        def add(path, data):
            entry = tarfile.TarInfo(path)
            entry.size = len(data)
            image.addfile(entry, io.BytesIO(data))

        def blob(kind, data):
            digest = hashlib.sha256(data).hexdigest()
            add(f"blobs/sha256/{digest}", data)
            return {"mediaType": OCI + kind, "digest": f"sha256:{digest}", "size": len(data)}

        def encode(document):
            return json.dumps(document).encode()

        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w") as files:
            files.add(rootfs, arcname=".")
        layer = blob("layer.v1.tar", packed.getvalue())
        config = blob(
            "config.v1+json",
            encode(
                {
                    "architecture": "amd64",
                    "os": "linux",
                    "config": {"Env": [PATH], "Cmd": command},
                    "rootfs": {"type": "layers", "diff_ids": [layer["digest"]]},
                }
            ),
        )
        manifest = blob("manifest.v1+json", encode({"schemaVersion": 2, "config": config, "layers": [layer]}))
        manifest["annotations"] = {"io.containerd.image.name": name}
        add("index.json", encode({"schemaVersion": 2, "manifests": [manifest]}))
        add("oci-layout", encode({"imageLayoutVersion": "1.0.0"}))


if __name__ == "__main__":
    main(*sys.argv[1:])
