apiVersion: v2
name: countersign
description: A portal where people approve AI agents' risky tool calls
type: application
version: 0.1.0
kubeVersion: ">=1.27.0-0"
