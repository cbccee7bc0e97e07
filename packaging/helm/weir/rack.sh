# Writes a file of settings whose rack is a label of this pod's machine. The downward API shows a pod no such labels.
set -eu
case $KUBERNETES_SERVICE_HOST in *:*) host="[$KUBERNETES_SERVICE_HOST]" ;; *) host=$KUBERNETES_SERVICE_HOST ;; esac

# Through standard input, so that the token is on no command line.
printf 'Authorization: Bearer %s' "$(cat /run/kubernetes/token)" |
  curl --fail --silent --show-error --max-time 30 --noproxy '*' --cacert /run/kubernetes/ca.crt --header @- \
    --output /run/weir/machine.json "https://$host:$KUBERNETES_SERVICE_PORT/api/v1/nodes/$MACHINE?pretty=false"

weir blobl 'root.rack = this.metadata.labels.key_values().filter(label -> label.key == env("RACK_LABEL")).index(0).value.catch("")' \
  </run/weir/machine.json >/run/weir/rack.yaml
echo "The label $RACK_LABEL of $MACHINE gives:"
cat /run/weir/rack.yaml
