apiVersion: v2
name: weir
description: A Weir cluster, with TLS and users
version: 0.2.0
appVersion: 0.2.0
# Node ids come from pod indexes that begin at 1, which is on by default from this release.
kubeVersion: ">=1.28.0-0"
