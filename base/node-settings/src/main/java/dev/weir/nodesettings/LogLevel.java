package dev.weir.nodesettings;

/** The least severe message that the node logs. */
public enum LogLevel {
    TRACE,
    DEBUG,
    INFO,
    WARN,
    ERROR
}
