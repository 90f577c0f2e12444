# A stdio server that keeps every line it gets in the file $1, so that a test can see the very bytes.
echo "A banner, which is no message"
while IFS= read -r line; do
	printf '%s\n' "$line" >>"$1"
	id=${line#*\"id\":}
	id=${id%%,*}
	case $line in
	*'"name":"crash"'*) exit 3 ;;
	*'hang"'*) echo '{"jsonrpc":"2.0","method":"notifications/message"}' ;;
	*'"name":"read_badly"'*) echo '{"jsonrpc":"2.0","id":'"$id"',"result":{"content":[],"isError":true}}' ;;
	*'"id":'*) echo '{"jsonrpc":"2.0","id":'"$id"',"result":{"structuredContent":{"id":9007199254740993}}}' ;;
	esac
done
