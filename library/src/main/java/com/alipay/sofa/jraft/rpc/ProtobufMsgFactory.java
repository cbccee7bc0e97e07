package com.alipay.sofa.jraft.rpc;

import org.jspecify.annotations.NullMarked;

/**
 * Takes the place of JRaft's class of this name, which loads message classes by names that it reads from a binary file
 * and so cannot be relocated. Only JRaft's own transport and storage look messages up there, and Weir uses neither.
 */
@NullMarked
public final class ProtobufMsgFactory {
    private ProtobufMsgFactory() {}

    /** JRaft calls this whenever a node starts. */
    public static void load() {}
}
