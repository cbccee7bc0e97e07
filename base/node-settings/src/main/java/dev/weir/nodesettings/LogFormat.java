package dev.weir.nodesettings;

/** The form of the node's log messages. */
public enum LogFormat {
    TEXT,
    JSON
}
