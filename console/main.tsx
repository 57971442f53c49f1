location.replace('/docs')
