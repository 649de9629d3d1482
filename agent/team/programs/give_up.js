await team.chat('I cannot finish my jobs.')
await team.done()
return 'Gave up'
