# Three nodes on one machine, for trying a cluster. They have no TLS and no users, so their ports are published on loopback only.
# Clients on the host use 127.0.0.1:19092, and other containers weir1:29092.
x-node: &node
  build: {context: .., dockerfile: packaging/Dockerfile}
  environment: {WEIR_ALLOW_ANONYMOUS: "true"}
  stop_grace_period: 2m
  restart: on-failure

services:
  weir1:
    <<: *node
    command:
      - serve
      - --data-dir=/var/lib/weir
      - --node-id=1
      - --peers=1@weir1:9093,2@weir2:9093,3@weir3:9093
      - --peer-listen=0.0.0.0:9093
      - --listen=0.0.0.0:9092
      - --advertise=127.0.0.1:19092
      - --http=0.0.0.0:9644
      - --set=listeners=internal://0.0.0.0:29092
      - --set=advertised_listeners=internal://weir1:29092
      - --set=console_listener=internal
    ports: ["127.0.0.1:19092:9092", "127.0.0.1:19644:9644"]
    volumes: ["data1:/var/lib/weir"]
  weir2:
    <<: *node
    command:
      - serve
      - --data-dir=/var/lib/weir
      - --node-id=2
      - --peers=1@weir1:9093,2@weir2:9093,3@weir3:9093
      - --peer-listen=0.0.0.0:9093
      - --listen=0.0.0.0:9092
      - --advertise=127.0.0.1:19093
      - --http=0.0.0.0:9644
      - --set=listeners=internal://0.0.0.0:29092
      - --set=advertised_listeners=internal://weir2:29092
      - --set=console_listener=internal
    ports: ["127.0.0.1:19093:9092", "127.0.0.1:19645:9644"]
    volumes: ["data2:/var/lib/weir"]
  weir3:
    <<: *node
    command:
      - serve
      - --data-dir=/var/lib/weir
      - --node-id=3
      - --peers=1@weir1:9093,2@weir2:9093,3@weir3:9093
      - --peer-listen=0.0.0.0:9093
      - --listen=0.0.0.0:9092
      - --advertise=127.0.0.1:19094
      - --http=0.0.0.0:9644
      - --set=listeners=internal://0.0.0.0:29092
      - --set=advertised_listeners=internal://weir3:29092
      - --set=console_listener=internal
    ports: ["127.0.0.1:19094:9092", "127.0.0.1:19646:9644"]
    volumes: ["data3:/var/lib/weir"]

volumes:
  data1:
  data2:
  data3:
