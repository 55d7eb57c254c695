import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='TermMap',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('topics', models.PositiveSmallIntegerField()),
                ('ngrams', models.CharField(choices=[('skippy-2', 'Skippy, up to 2 characters'), ('skippy-3', 'Skippy, up to 3 characters'), ('contiguous-1', 'Single characters'), ('contiguous-2', 'Contiguous, up to 2 characters'), ('contiguous-3', 'Contiguous, up to 3 characters')], max_length=20)),
                ('drawn_at', models.DateTimeField(auto_now=True)),
                ('points', models.JSONField()),
                ('topic_ngrams', models.JSONField()),
                ('joins', models.JSONField()),
                ('fewest', models.PositiveIntegerField()),
                ('most', models.PositiveIntegerField()),
                ('relaxed', models.BooleanField()),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='term_maps', to='corpus.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'topics', 'ngrams'), name='one_map_per_setting')],
            },
        ),
    ]
