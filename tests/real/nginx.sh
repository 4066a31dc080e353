# shellcheck shell=dash disable=SC1091
# Debian's nginx under wrk: two workers compress a page.
# files: /usr/sbin/nginx /usr/bin/wrk packages
tar -xf /results/files/nginx.tar -C / && . /opt/load.sh

mkdir -p /tmp/site /var/lib/nginx
seq 12000 > /tmp/site/index.html
cat > /tmp/nginx.conf << END
daemon off; user user user; worker_processes 2; pid /tmp/nginx.pid;
events {}
http { access_log off; gzip on; gzip_comp_level 6; server { listen 127.0.0.1:8080 reuseport; root /tmp/site; } }
END
start server /usr/sbin/nginx -e stderr -c /tmp/nginx.conf
wait_for listens 8080
record_server "${started:?}" /usr/bin/wrk -t 1 -c 8 -d 300 -H 'Accept-Encoding: gzip' http://127.0.0.1:8080/
