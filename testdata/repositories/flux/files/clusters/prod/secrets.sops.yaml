apiVersion: v1
kind: Secret
metadata: {name: secrets, namespace: flux-system}
stringData:
  ADMIN_DOMAIN: ENC[AES256_GCM,data:b25l,iv:aXY=,tag:dGFn,type:str]
  PASSWORD: ENC[AES256_GCM,data:dHdv,iv:aXY=,tag:dGFn,type:str]
sops:
  mac: ENC[AES256_GCM,data:bWFj,iv:aXY=,tag:dGFn,type:str]
  version: 3.9.0
