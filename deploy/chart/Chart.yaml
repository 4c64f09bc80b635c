apiVersion: v2
name: minke
description: minke as an ingress controller, or for one Gateway of Gateway API
type: application
version: 0.2.0
appVersion: 0.2.0
# sync is a sidecar container.
kubeVersion: ">=1.29.0-0"
keywords: [ingress, gateway-api]
