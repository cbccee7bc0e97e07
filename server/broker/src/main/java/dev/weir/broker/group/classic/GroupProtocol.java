package dev.weir.broker.group.classic;

import org.apache.kafka.common.utils.Bytes;

/** One way in which a member can share out work, such as an assignor. The broker does not need to understand it. */
record GroupProtocol(String name, Bytes metadata) {}
