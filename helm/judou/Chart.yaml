apiVersion: v2
name: judou
description: Punctuation and action-slot-value triples for Cantonese and Mandarin ASR text
type: application
version: 0.2.0
appVersion: "0.2.0"
kubeVersion: ">=1.30.0-0"  # for the preStop sleep action
annotations:
  licenses: Apache-2.0
