package rpcwire
