package dev.weir.broker.config;

/** The form of the node's log messages. */
public enum LogFormat {
    TEXT,
    JSON
}
